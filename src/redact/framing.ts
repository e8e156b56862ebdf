const COLOR_CODE = new RegExp(`${String.fromCharCode(0x1b)}\\[[\\d;]*m`, 'g');
const WHITESPACE_ESCAPE = /\\[nrt]/g;
const PLAN_SIGN = /QUERY PLAN|Explain String|PLAN FRAGMENT|\(cost=|Node Type|Physical[A-Z]/;
const QUOTED_LINE = /^"(?<inside>.*)"(?=\r?$)/gm;
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*){0,999}"/.source;
const JSON_OR_YAML_KEY = /"[A-Z][\w /-]{0,40}"|[A-Z](?<=^[ |-]{0,400}.)[\w /-]{0,40}/.source;
const JSON_LIST = ` ?\\[(?:[\\s+|,]*${STRING}){1,999}`;
const YAML_LIST = `(?:[\\s+|]*- ${STRING}){1,999}`;
/** A plan's field with the quoted text, or the list of texts, that is its value. */
const FIELD = new RegExp(`(?:${JSON_OR_YAML_KEY}):(?: ?${STRING}|${JSON_LIST}|${YAML_LIST})?`, 'gm');
const FIELD_SIGN = /Node Type"*: ?"/;

function blank(text: string): string {
  return ' '.repeat(text.length);
}

/**
 * `text` at the same length, without the quotes and escapes that CSV, JSON, YAML or a client put around a plan.
 * The quotes that remain are SQL's own.
 */
export function unframed(text: string): string {
  let view = text.replace(COLOR_CODE, blank);
  if (PLAN_SIGN.test(view))
    view = view.replace(QUOTED_LINE, (_, inside: string) => ` ${inside.replaceAll('""', ' "')} `);
  if (FIELD_SIGN.test(view))
    view = view.replace(FIELD, (field) => field.replace(/\\?"/g, (quote) => (quote === '"' ? ' ' : ' "')));
  return view.replace(WHITESPACE_ESCAPE, blank);
}
