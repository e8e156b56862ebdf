import { mapStrings } from '../../collections.js';
import { screenOf } from '../terminal/screen.js';
import { treeLines } from '../terminal/tree.js';
import { printable } from '../text.js';
import type { RenderOptions, Report } from '../types.js';
import * as terminal from './terminal.js';

/** The terminal's report, then its plans. It stands apart so that a plain `verify` does not load what draws them. */
export function render(report: Report, options: RenderOptions): string {
  const { drawing } = report.outline;
  const text = terminal.render(report, options);
  if (!options.tree || !drawing) return text;
  return `${text}\n${treeLines(mapStrings(drawing, printable), screenOf(options)).join('\n')}\n`;
}
