export const IS_A_LOG = 'is a server log; "hintcheck audit" reads it';

/** Every log has times or durations in it. Other texts need not load the log readers. */
const MAY_BE_LOG = /\d\d:\d\d:\d\d|duration/;

/** `text` is absent where the file could not be read as text. */
export async function isLog(path: string, text?: string): Promise<boolean> {
  if (text !== undefined && !MAY_BE_LOG.test(text)) return false;
  return (await import('../audit/recognise.js')).isServerLog(path, text);
}
