import type { Catalog } from '../catalog/types.js';

const VOLATILE =
  /^(?:random\w*|nextval|setval|currval|clock_timestamp|timeofday|gen_random_\w+|uuid_generate_v[14]\w*|uuidv[47]|pg_sleep\w*|pg_\w*advisory\w+|set_config)$/;

const RETURNS_SET =
  /^(?:unnest|generate_\w+|string_to_table|regexp_(?:matches|split_to_table)|jsonb?_(?:each\w*|array_elements\w*|object_keys|path_query|\w+_recordset))$/;

/** Keywords that take a parenthesis, and the common built-in functions that are neither volatile nor return a set. */
const PLAIN = new RegExp(
  `^(?:${[
    'and|or|not|in|any|all|some|exists|case|when|then|else|between|like|ilike|is|from|on|by|distinct|over|filter',
    'cast|row|array|coalesce|nullif|greatest|least|extract|position|overlay|substring|[lrb]?trim|zone|varying',
    'abs|ceil|ceiling|floor|round|trunc|mod|div|power|pow|sqrt|exp|ln|log|log10|sign|pi|a?(?:sin|cos|tan)|radians|degrees',
    'lower|upper|initcap|(?:char_|octet_|bit_)?length|concat|concat_ws|left|right|[lr]pad|substr|strpos|split_part',
    'replace|translate|repeat|reverse|format|md5|sha\\d+|encode|decode|ascii|chr|starts_with|quote_\\w+|regexp_\\w+',
    'now|age|date|date_\\w+|make_\\w+|to_\\w+|timezone|justify_\\w+|current_\\w+|width_bucket|num_\\w+',
    'array_\\w+|cardinality|string_to_array|row_to_json|jsonb?_\\w+|ts_(?:rank\\w*|headline)|\\w+_tsquery|\\w+range',
  ].join('|')})$`,
);

export function isVolatile(name: string, catalog: Catalog | undefined): boolean {
  return catalog?.functions.get(name)?.volatile ?? VOLATILE.test(name);
}

/** Whether a call in its select list keeps a subquery from being pulled up. Undefined for an unknown function. */
export function blocksPullUp(name: string, catalog: Catalog | undefined): boolean | undefined {
  const known = catalog?.functions.get(name);
  if (known) return known.volatile || known.returnsSet || known.aggregate === true;
  if (VOLATILE.test(name) || RETURNS_SET.test(name)) return true;
  return PLAIN.test(name) ? false : undefined;
}
