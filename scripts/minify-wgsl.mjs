// Shrinks wgsl/ for the bundle. Module-scope names and struct members stay, since hosts and src/ use them.

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const FUNCTION = /^fn [\s\S]*?^}/gm;
const DECLARED = /\b(?:let|var) (\w+)|[(,]\s*(?:@\w+\(\w+\) )?(\w+):/g;
/** Not a member, a number's tail, a call or a built-in value's name. */
const VARIABLE = /(?<![.\w]|@builtin\()[a-z_]\w*\b(?!\()/gi;
/** Neighbours that would fuse into one token, and the spaces that tell a comparison from a template. */
const KEPT_APART = /\w\w|[-+*/&]{2}|[<>]/;

function shortenLocals(code, globals) {
  const declared = [...code.matchAll(DECLARED)].map(([, variable, parameter]) => variable ?? parameter);
  // One name can mean a module-scope variable in one block and a local in the next.
  const locals = [...new Set(declared)].filter((name) => !globals.includes(name));
  if (locals.length > LETTERS.length) throw new Error(`More than ${LETTERS.length} locals in ${code.slice(0, 40)}`);
  return code.replace(VARIABLE, (name) => LETTERS[locals.indexOf(name)] ?? name);
}

/** `whole` is the file with all that it builds on. Line breaks stay: engines' preprocessors read by the line. */
export function minify(code, whole = code) {
  const globals = [...whole.matchAll(/^(?:@.*)?\b(?:var(?:<.*?>)?|const) (\w+)/gm)].map(([, name]) => name);
  return code
    .replace(/\/\/.*/g, '')
    .replace(FUNCTION, (body) => shortenLocals(body, globals))
    .replace(/\s*\n\s*/g, '\n')
    .replace(/(.) (?=(.))/g, (all, before, after) => (KEPT_APART.test(before + after) ? all : before))
    .replace(/(\d)\.0\b/g, '$1.')
    .replace(/\b0\.(\d)/g, '.$1')
    .trimStart();
}
