import { memoize, unique } from '../../collections.js';
import type { Block, Relation } from '../../sql/types.js';
import { listed } from '../../words.js';
import { addressesJoin } from '../demands.js';
import { rewrite } from '../edits.js';
import { type Hint, ignored, invalid, type Objection, type Word } from '../hint.js';
import { type Naming, type Scope, scopeOf } from '../naming.js';
import { explainMiss, type Miss, renaming } from './near-names.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

interface Names {
  readonly scope: Scope;
  readonly found: readonly Relation[];
  readonly misses: ReadonlyMap<Word, Miss>;
}

function onBlockNames(
  naming: Naming,
  check: (hint: Hint, names: Names, context: RuleContext) => Objection | undefined,
): Rule {
  return (hints, context) => {
    const scopeIn = memoize((block: Block) => scopeOf(block, naming));
    return eachHint((hint) => {
      if (!hint.block || hint.names.length === 0) return undefined;
      const scope = scopeIn(hint.block);
      const missed = hint.names.filter(({ text }) => !scope.find(text));
      if (context.statement?.templated && missed.length > 0 && scope.relations.some(({ name }) => name === '')) {
        return ignored('templated', `a template may supply "${missed[0]?.text}"`, { force: 'possible' });
      }
      const found = hint.names.flatMap(({ text }) => scope.find(text) ?? []);
      return check(
        hint,
        { scope, found, misses: new Map(missed.map((word) => [word, missIn(word.text, scope, context)])) },
        context,
      );
    })(hints, context);
  };
}

function missIn(word: string, scope: Scope, { statement }: RuleContext): Miss {
  const miss = explainMiss(word, scope.relations);
  if (miss.safety === 'safe' || !statement?.named.has(word)) return miss;
  const visible = listed(scope.relations.map(({ name }) => name).filter(Boolean));
  const message = `"${word}" belongs to another query level; a hint here can name ${visible || 'nothing'}`;
  return { cause: { code: 'name-out-of-scope', message }, safety: 'suggested', isSlip: true };
}

/** Hologres drops a hint that has too few valid names. What an invalid name beside enough valid ones does is unstated. */
export function enoughValidNames(naming: Naming): Rule {
  return onBlockNames(naming, (hint, { found, misses }, { language, session }) => {
    const view = found.find(({ table, source }) => source === 'table' && session.views.has(table ?? ''));
    if (view) return ignored('not-a-table', `"${view.name}" is a view, which a hint cannot name`);
    const hasEnough = unique(found).length >= (addressesJoin(hint.demand) ? 2 : 1);
    const [miss] = misses.values();
    if (miss) {
      const force = hasEnough || miss.cause.code === 'name-case' ? 'possible' : 'certain';
      return ignored(miss.cause.code, miss.cause.message, { force, fix: renaming(hint, misses, language.quote) });
    }
    if (unique(found).length === found.length) return undefined;
    return ignored('repeated-name', 'the hint names one relation twice', { force: hasEnough ? 'possible' : 'certain' });
  });
}

/** Doris rejects a LEADING unless it names each relation of its block once. */
export function everyNameOnce(naming: Naming): Rule {
  return onBlockNames(naming, (hint, { scope, found, misses }, { language }) => {
    const [miss] = misses.values();
    if (miss) {
      const word = [...misses.keys()][0]?.text.toLowerCase() ?? '';
      const isMethod = word === 'shuffle' || word === 'broadcast';
      if (!isMethod)
        return invalid(miss.cause.code, miss.cause.message, { fix: renaming(hint, misses, language.quote) });
      const fix = rewrite(
        hint,
        hint.text.replace(/\b(?:shuffle|broadcast)\b/gi, (method) => method.toLowerCase()),
        'safe',
      );
      return invalid('name-case', `a method must be in lower case; otherwise it is taken for a table`, { fix });
    }
    const named = new Set(found);
    if (named.size < found.length) return invalid('repeated-name', 'the hint names one relation twice');
    const missing = scope.relations.filter((relation) => !named.has(relation)).map(({ name }) => name);
    if (missing.length === 0) return undefined;
    const fix = rewrite(
      hint,
      `${hint.text.slice(0, -1).trimEnd()} ${missing.map(language.quote).join(' ')})`,
      'suggested',
    );
    return invalid(
      'missing-names',
      `LEADING must name every relation of its block, and leaves out ${listed(missing)}`,
      { fix, force: 'likely' },
    );
  });
}
