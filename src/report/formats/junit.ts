import XmlBuilder from 'fast-xml-builder';
import { mapStrings } from '../../collections.js';
import type { GradedItem, Problem } from '../../problems/types.js';
import { oneLine, placeText, printable, problemText } from '../text.js';
import type { Report } from '../types.js';

const builder = new XmlBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  format: true,
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
});

/** One test case a subject. */
export function render({ subjects, outline }: Report): string {
  const name = `hintcheck ${outline.command}`;
  const testcase = mapStrings(subjects, printable).map((subject) => testCase(subject, name));
  const totals = {
    '@name': name,
    '@tests': testcase.length,
    '@failures': testcase.filter((each) => 'failure' in each).length,
    '@errors': testcase.filter((each) => 'error' in each).length,
  };
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase } },
  });
}

function testCase({ name, problems }: GradedItem, classname: string): object {
  const unchecked = problems.find(({ severity }) => severity === 'unchecked');
  const worst = unchecked ?? problems.find(({ severity }) => severity === 'error');
  const details = problems.map(describe).join('\n');
  const identity = { '@name': name, '@classname': classname };
  if (!worst) return details ? { ...identity, 'system-out': details } : identity;
  const outcome = { '@message': oneLine(worst.message), '@type': worst.code, '#text': details };
  return {
    ...identity,
    '@file': worst.place.file,
    '@line': worst.place.line,
    [unchecked ? 'error' : 'failure']: outcome,
  };
}

function describe(problem: Problem): string {
  return `${placeText(problem.place)}: ${problem.severity} [${problem.code}] ${problemText(problem)}`;
}
