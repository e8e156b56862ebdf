// What each grammar calls the nodes that build a string, and how each language quotes one.
import type { GrammarName } from './extensions.js';

export type NodeRole =
  | 'string'
  /** Literals side by side. */
  | 'adjacent'
  | 'binary'
  | 'name'
  | 'member'
  | 'call'
  | 'list'
  | 'assignment'
  | 'class'
  | 'function'
  | 'lambda';

/** One way to write a string. */
export interface Quoting {
  /** Matches the opening delimiter, with any prefix. */
  readonly opening: RegExp;
  /** What stands for something else: any backslash escape, only `\'` and `\\`, or a doubled quote. */
  readonly escapes?: 'backslash' | 'quote' | 'doubled';
}

export interface HostLanguage {
  /** The node types of each role, with blanks between them. */
  readonly nodes: Readonly<Partial<Record<NodeRole, string>>>;
  /** The first that fits a literal holds. */
  readonly quotings: readonly Quoting[];
  readonly concatenation: string;
  /** An opening after which `{{` is a brace. */
  readonly doublesBraces?: RegExp;
  /** An interpolation that the grammar leaves in the text. */
  readonly bareInterpolation?: RegExp;
  /** The placeholders of its drivers, beside `?`, `$1` and `:name`. */
  readonly placeholders?: RegExp;
  /** A string that is a statement of its own is documentation. */
  readonly docstrings?: boolean;
}

const escaping = (opening: RegExp): Quoting => ({ opening, escapes: 'backslash' });

const TYPESCRIPT: HostLanguage = {
  nodes: {
    string: 'string template_string',
    binary: 'binary_expression',
    name: 'identifier',
    member: 'member_expression',
    call: 'call_expression new_expression',
    list: 'array',
    assignment: 'variable_declarator assignment_expression augmented_assignment_expression public_field_definition',
    class: 'class_declaration abstract_class_declaration',
    function: 'function_declaration generator_function_declaration method_definition',
    lambda: 'arrow_function function_expression',
  },
  quotings: [escaping(/^["'`]/)],
  concatenation: '+',
};

export const LANGUAGES: Readonly<Record<GrammarName, HostLanguage>> = {
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT,
  java: {
    nodes: {
      string: 'string_literal',
      binary: 'binary_expression',
      name: 'identifier',
      member: 'field_access',
      call: 'method_invocation object_creation_expression annotation',
      list: 'array_initializer element_value_array_initializer',
      assignment: 'variable_declarator assignment_expression',
      class: 'class_declaration interface_declaration enum_declaration record_declaration',
      function: 'method_declaration constructor_declaration',
      lambda: 'lambda_expression',
    },
    quotings: [escaping(/^(?:"""|")/)],
    concatenation: '+',
  },
  kotlin: {
    nodes: {
      string: 'string_literal multiline_string_literal',
      binary: 'binary_expression',
      name: 'identifier',
      member: 'navigation_expression',
      call: 'call_expression constructor_invocation',
      assignment: 'property_declaration assignment',
      class: 'class_declaration object_declaration',
      function: 'function_declaration',
      lambda: 'lambda_literal',
    },
    quotings: [{ opening: /^"""/ }, escaping(/^"/)],
    concatenation: '+',
    bareInterpolation: /\$(?<name>[A-Za-z_]\w*)/g,
  },
  python: {
    nodes: {
      string: 'string',
      adjacent: 'concatenated_string',
      binary: 'binary_operator',
      name: 'identifier',
      member: 'attribute',
      call: 'call',
      list: 'list tuple',
      assignment: 'assignment augmented_assignment',
      class: 'class_definition',
      function: 'function_definition',
      lambda: 'lambda',
    },
    quotings: [{ opening: /^[bft]?r[bft]?(?:"""|'''|["'])/i }, escaping(/^\w*(?:"""|'''|["'])/)],
    concatenation: '+',
    doublesBraces: /[ft]/i,
    placeholders: /%s|%\((?<name>\w+)\)s/,
    docstrings: true,
  },
  go: {
    nodes: {
      string: 'interpreted_string_literal raw_string_literal',
      binary: 'binary_expression',
      name: 'identifier',
      member: 'selector_expression',
      call: 'call_expression',
      list: 'literal_value',
      assignment: 'const_spec var_spec short_var_declaration assignment_statement',
      function: 'function_declaration method_declaration',
      lambda: 'func_literal',
    },
    quotings: [{ opening: /^`/ }, escaping(/^"/)],
    concatenation: '+',
    placeholders: /@(?<name>\w+)/,
  },
  rust: {
    nodes: {
      string: 'string_literal raw_string_literal',
      binary: 'binary_expression',
      name: 'identifier',
      member: 'field_expression scoped_identifier',
      call: 'call_expression macro_invocation',
      list: 'array_expression',
      assignment: 'let_declaration const_item static_item assignment_expression compound_assignment_expr',
      function: 'function_item',
      lambda: 'closure_expression',
    },
    quotings: [{ opening: /^[bc]?r#*"/ }, escaping(/^[bc]?"/)],
    concatenation: '+',
  },
  'c-sharp': {
    nodes: {
      string: 'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression',
      binary: 'binary_expression',
      name: 'identifier',
      member: 'member_access_expression',
      call: 'invocation_expression object_creation_expression implicit_object_creation_expression attribute',
      list: 'initializer_expression collection_expression',
      assignment: 'variable_declarator assignment_expression property_declaration',
      class: 'class_declaration struct_declaration record_declaration',
      function: 'method_declaration constructor_declaration local_function_statement',
      lambda: 'lambda_expression',
    },
    quotings: [{ opening: /^\$*"{3,}/ }, { opening: /^\$?@\$?"/, escapes: 'doubled' }, escaping(/^\$?"/)],
    concatenation: '+',
    doublesBraces: /^@?\$@?"$/,
    placeholders: /@(?<name>\w+)/,
  },
  php: {
    nodes: {
      string: 'string encapsed_string heredoc nowdoc',
      binary: 'binary_expression',
      name: 'variable_name name',
      member: 'class_constant_access_expression member_access_expression scoped_property_access_expression',
      call: 'function_call_expression member_call_expression scoped_call_expression object_creation_expression',
      list: 'array_creation_expression',
      assignment: 'assignment_expression augmented_assignment_expression const_element',
      class: 'class_declaration trait_declaration',
      function: 'function_definition method_declaration',
      lambda: 'anonymous_function arrow_function',
    },
    quotings: [{ opening: /^<<<\s*'.*\r?\n/ }, escaping(/^(?:<<<.*\r?\n|b?")/), { opening: /^b?'/, escapes: 'quote' }],
    concatenation: '.',
  },
  ruby: {
    nodes: {
      string: 'string heredoc_beginning',
      adjacent: 'chained_string',
      binary: 'binary',
      name: 'identifier constant instance_variable',
      member: 'scope_resolution',
      call: 'call',
      list: 'array',
      assignment: 'assignment operator_assignment',
      class: 'class module',
      function: 'method singleton_method',
      lambda: 'block do_block',
    },
    quotings: [{ opening: /^<<[~-]?'/ }, { opening: /^(?:'|%q.)/, escapes: 'quote' }, escaping(/^(?:"|%Q?.|<<)/)],
    concatenation: '+',
  },
};

/** The grammars agree on the names of what may or may not run. */
export const BRANCHING =
  /^(?:if|unless|for|foreach|for_in|enhanced_for|while|until|do|loop|switch|expression_switch|case|when|match|catch|except|rescue|ternary|conditional)(?:_(?:statement|expression|modifier|clause|block|body))?$/;
