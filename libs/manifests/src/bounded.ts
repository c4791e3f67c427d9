// Reads one document within limits, since the YAML parser has none of its own.
import { createContext, Script } from 'node:vm';
import { Fault } from '@kranix/kranix-api';
import { Lexer } from 'yaml';
import { DocumentError } from './document-error.ts';
import { readDocument } from './document.ts';
import { MIB } from './folder/budget.ts';
import { cpuStopwatch } from './pace.ts';
import type { Source } from './source.ts';
import { parseStandard } from './syntax.ts';
import type { Tree } from './tree.ts';

export interface Bounds {
  mib: number;
  /** The parser's time and memory follow tokens, not bytes. A CRD has 50,000 to 140,000 per MiB. */
  tokens: number;
  /** Of CPU time. A document over a limit is refused for good, so a busy or frozen node must not count. */
  seconds: number;
}

/** The largest object that etcd stores by default, in a time that costs a controller no Lease. */
export const IN_REPOSITORY: Bounds = { mib: 1.5, tokens: 150_000, seconds: 3 };
/** A whole cluster as one List, within the heap that Node gives a command. */
export const ON_COMMAND_LINE: Bounds = { mib: 64, tokens: 5_000_000, seconds: 120 };

/** The document is too much to read, and may well have no mistake. */
export class OverLimit extends DocumentError {}

/** A text this short is quick to parse once, and a timeout, which starts a thread, would double the cost. */
const UNTIMED_LENGTH = 8192;

const SPLIT = 'split it into several, with "---" between them';
const STARVED = 'there was too little CPU to parse a YAML document in time; if this lasts, give Kranix more';

/** Throws a passing Fault if the machine was too busy to tell whether the document is within its bounds. */
export function readBounded(source: Source, bounds: Bounds): Tree | DocumentError {
  return checkSize(source, bounds) ?? readInTime(source, bounds);
}

function checkSize({ text, firstLine }: Source, { mib, tokens }: Bounds): OverLimit | undefined {
  if (text.length > mib * MIB)
    return new OverLimit(`the document is larger than ${mib} MiB; ${SPLIT}`, firstLine);
  // A character makes two tokens at most.
  if (text.length * 2 < tokens || new Lexer().lex(text).drop(tokens).next().done) return undefined;
  const count = tokens.toLocaleString('en-US');
  return new OverLimit(`the document has more than ${count} YAML tokens; ${SPLIT}`, firstLine);
}

/** Some small texts are slow, because each departure from standard YAML costs another parse. */
function readInTime(source: Source, { seconds }: Bounds): Tree | DocumentError {
  if (source.text.length <= UNTIMED_LENGTH) {
    const document = readDocument(source, parseStandard);
    if (!(document instanceof DocumentError)) return document;
  }

  // Only the wall clock can interrupt a parse. The extra second is for a node that is busy, but not starved.
  const cpuSeconds = cpuStopwatch();
  const document = readWithin(source, (seconds + 1) * 1000);
  if (document) return document;

  // Waiting longer here would cost a controller its Lease.
  if (cpuSeconds() < seconds) throw Fault.passing('StarvedOfCpu', STARVED);
  return new OverLimit(
    `the document takes more than ${seconds} s of CPU to parse; make it smaller, or run it through a YAML formatter`,
    source.firstLine,
  );
}

let timed: { script: Script; context: { work?: () => unknown } } | undefined;

/** Undefined if the time runs out. A script's timeout is the only way to interrupt code on this thread. */
function readWithin(source: Source, timeoutMs: number): Tree | DocumentError | undefined {
  // The parser makes an Error for every bad token, and their stacks would fill the memory.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  timed ??= { script: new Script('work()'), context: createContext({}) };
  timed.context.work = () => readDocument(source);
  try {
    return timed.script.runInContext(timed.context, { timeout: timeoutMs }) as Tree | DocumentError;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    timed.context.work = undefined;
    Error.stackTraceLimit = stackTraceLimit;
  }
}
