import type { DemandOf } from '../../hints/demands.js';
import type { ScanNode } from '../../plan/types.js';
import { allOf, fails, type HintKind, holds, inEveryPlace, type Outcome } from '../outcome.js';
import { scanShown } from '../scans.js';

export const tableAccess: HintKind<DemandOf<'table-access'>> = {
  decides: ['scan'],
  judge({ table, method }, { view }) {
    const judge = (node: ScanNode): Outcome => {
      const [shows, nodes] = [scanShown(node), [node]];
      return node.method === method
        ? holds(shows, nodes)
        : fails('other-scan', `${table?.name} is read by ${shows}`, { shows, nodes });
    };
    return inEveryPlace(view.binder.relations(table ? [[table]] : []), ({ operands }) =>
      allOf(operands.flat().flatMap((part) => (part.kind === 'leaf' ? part.scans.map(judge) : []))),
    );
  },
};
