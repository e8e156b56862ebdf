import type { FindingRule } from '../rule.js';

const PQE_OPERATOR = 'ExecuteExternalSQL';

export const pqeOperator: FindingRule = {
  summary: 'Hologres leaves part of the query to PQE, its slower PostgreSQL engine.',
  thresholds: {},
  check: ({ parts, operatorsOf, rowsOf, ownMs }) =>
    parts.flatMap((part) =>
      operatorsOf(part)
        .filter(({ operator }) => operator === PQE_OPERATOR)
        .map((node) => ({
          severity: 'medium',
          nodes: [node],
          ms: ownMs([node]),
          rows: rowsOf(part),
          message: `${PQE_OPERATOR} hands rows to PQE, because the native engine lacks a function or operator used here.`,
          advice: 'Rewrite the expression with functions that the native engine supports.',
        })),
    ),
};
