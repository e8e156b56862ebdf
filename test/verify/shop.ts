// The queries that most cases put their hints on.

export const ONE = 'FROM orders o';
export const TWO = `${ONE} JOIN customers c ON c.id = o.customer_id`;
export const THREE = `${TWO} JOIN order_items i ON i.order_id = o.id`;
export const FOUR = `${THREE} JOIN products p ON p.id = i.product_id`;

/** The comment ahead of the statement, as pg_hint_plan wants it. */
export const ahead = (hints: string, from = TWO) => `/*+ ${hints} */ SELECT * ${from}`;
/** The comment after SELECT, as Doris and StarRocks want it. */
export const inside = (hints: string, from = TWO) => `SELECT /*+ ${hints} */ * ${from}`;
/** Hologres's comment. */
export const marked = (hints: string, from = TWO) => `SELECT /*+HINT ${hints} */ * ${from}`;
/** `TWO`, joined by other words. */
export const joined = (words: string) => `SELECT * FROM orders o ${words} customers c ON c.id = o.customer_id`;
