import { isKnownView } from '../../catalog/index.js';
import { memoize, sole, unique } from '../../collections.js';
import { isClosed } from '../../sql/structure.js';
import type { Block, Relation } from '../../sql/types.js';
import { listed } from '../../words.js';
import { addressesJoin } from '../demands.js';
import { fixOf, inserting, removing, rewrite } from '../edits.js';
import { type Hint, ignored, invalid, type Objection, type Word } from '../hint.js';
import { type Naming, type Scope, scopeOf } from '../naming.js';
import type { Fix } from '../types.js';
import { missesAmong, type NameMiss, renaming } from './near-names.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

interface ResolvedNames {
  readonly scope: Scope;
  readonly found: readonly Relation[];
  readonly misses: ReadonlyMap<Word, NameMiss>;
}

function onBlockNames(
  naming: Naming,
  check: (hint: Hint, names: ResolvedNames, context: RuleContext) => Objection | undefined,
): Rule {
  return (hints, context) => {
    const scopeIn = memoize((block: Block) => scopeOf(block, naming));
    const explainerIn = memoize((scope: Scope) => missesIn(scope, context));
    return eachHint((hint) => {
      if (!hint.block || hint.names.length === 0) return undefined;
      const scope = scopeIn(hint.block);
      const missed = hint.names.filter(({ text }) => !scope.find(text));
      const found = hint.names.flatMap(({ text }) => scope.find(text) ?? []);
      const misses = new Map(missed.map((word) => [word, explainerIn(scope)(word.text)]));
      return check(hint, { scope, found, misses }, context);
    })(hints, context);
  };
}

function missesIn({ relations }: Scope, { statement }: RuleContext): (word: string) => NameMiss {
  const explain = missesAmong(relations);
  const visible = listed(relations.map(({ name }) => name).filter(Boolean)) || 'nothing';
  return (word) => {
    const miss = explain(word);
    if (miss.safety === 'safe' || !statement?.named.has(word)) return miss;
    const message = `"${word}" belongs to another query level; a hint here can name ${visible}`;
    return { cause: { code: 'name-out-of-scope', message }, safety: 'suggested', isSlip: true };
  };
}

/** Hologres drops a hint with too few valid names. What an invalid name beside enough valid ones does is unstated. */
export function enoughValidNames(naming: Naming): Rule {
  return onBlockNames(naming, (hint, { found, misses }, context) => {
    // One translation of the manual excludes views, and another allows them.
    const view = found.find((relation) => isKnownView(relation, context.catalog));
    if (view) return ignored('not-a-table', `"${view.name}" is a view, which a hint cannot name`, { force: 'likely' });
    const hasEnough = unique(found).length >= (addressesJoin(hint.demand) ? 2 : 1);
    const [miss] = misses.values();
    if (miss) {
      const force = hasEnough || miss.cause.code === 'name-case' ? 'possible' : 'certain';
      const fix = renaming(hint, misses, context.language.quote) ?? movingToItsLevel(hint, context);
      return ignored(miss.cause.code, miss.cause.message, { force, fix });
    }
    if (unique(found).length === found.length) return undefined;
    return ignored('repeated-name', 'the hint names one relation twice', { force: hasEnough ? 'possible' : 'certain' });
  });
}

function movingToItsLevel(hint: Hint, { sql, statement, language }: RuleContext): Fix | undefined {
  const blocksWith = ({ text }: Word): Block[] => statement?.named.get(text)?.map(({ block }) => block) ?? [];
  const [first, ...others] = hint.names.map((word) => new Set(blocksWith(word)));
  const home = sole([...(first ?? [])].filter((block) => others.every((blocks) => blocks.has(block))));
  if (!home || !hint.comment) return undefined;
  const { body } = hint.comment;
  const isAlone = sql.slice(body.start, body.end).trim() === hint.text;
  const edits = [
    inserting(home.keyword.end, ` ${language.marker} ${hint.text} */`),
    removing(sql, isAlone ? hint.comment : hint),
  ];
  return fixOf(`move it to the ${home.keyword.text} that reads these relations`, edits, 'suggested');
}

/** A movement hint is about a join of its own level; what moves the level's result is not its doing. */
export const movementNeedsJoin: Rule = eachHint(({ demand, block }) => {
  if (demand?.kind !== 'movement' || !block || block.relations.length > 1 || block.subqueries.length > 0) {
    return undefined;
  }
  const isMerged = block.query.role !== 'main' && !isClosed(block.query);
  return ignored('join-not-formed', `${listed(demand.relations)} is joined with nothing on this query level`, {
    force: isMerged ? 'possible' : 'certain',
  });
});

/** Doris rejects a LEADING unless it names each relation of its block once. */
export function everyNameOnce(naming: Naming): Rule {
  return onBlockNames(naming, (hint, { scope, found, misses }, { language }) => {
    const [missed] = misses;
    if (missed) {
      const [{ text }, { cause }] = missed;
      return (
        miscasedMethod(hint, text) ??
        invalid(cause.code, cause.message, { fix: renaming(hint, misses, language.quote) })
      );
    }
    const named = new Set(found);
    if (named.size < found.length) return invalid('repeated-name', 'the hint names one relation twice');
    const missing = scope.relations.filter((relation) => !named.has(relation)).map(({ name }) => name);
    if (missing.length === 0) return undefined;
    const completed = `${hint.text.slice(0, -1).trimEnd()} ${missing.map(language.quote).join(' ')})`;
    const message = `LEADING must name every relation of its block, and leaves out ${listed(missing)}`;
    return invalid('missing-names', message, { fix: rewrite(hint, completed, 'suggested'), force: 'likely' });
  });
}

function miscasedMethod(hint: Hint, word: string): Objection | undefined {
  if (!/^(?:shuffle|broadcast)$/i.test(word)) return undefined;
  const lowered = hint.text.replace(/\b(?:shuffle|broadcast)\b/gi, (method) => method.toLowerCase());
  const message = 'a method must be in lower case; otherwise it is taken for a table';
  return invalid('name-case', message, { fix: rewrite(hint, lowered, 'safe') });
}
