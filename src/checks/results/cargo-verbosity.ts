const CARGO_TEST = /\bcargo(?: +(?:\+\S+|-\S+))* +test\b[^;&\n]*/g;
const QUIET = / +(-q|--quiet)(?= |$)/g;
/** Another program may read the output, and a quoted word is not ours to change. */
const NOT_PLAIN = /(?<!\|)\|(?!\|)|[<>`'"]|\$\(/;
const CHATTER = /^(test .* \.\.\. (ok|ignored.*)| +(Compiling|Finished|Running|Doc-tests) .*)\r?\n/gm;

/** `command` without the `--quiet` under which `cargo test` names no passing test. */
export function withoutQuietCargo(command: string): string {
  return NOT_PLAIN.test(command) ? command : command.replace(CARGO_TEST, (call) => call.replace(QUIET, ""));
}

/** The output without the lines that `--quiet` leaves out. */
export function quietCargoOutput(output: string): string {
  return output.replace(CHATTER, "");
}
