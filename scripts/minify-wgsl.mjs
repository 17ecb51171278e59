// Shrinks wgsl/ for the bundle: no comments, few spaces, and short names for all that no host uses.
// It relies on the files' layout: declarations at module scope start in column 0, and so does their closing brace.

/** What hosts and adapters use. */
const PUBLIC = /^(main|FarShadeParams|farShade(Terrain|Cloud|Hill|Sunlight|Ambient|Albedo|View|Params))$/;
const PUBLIC_MEMBER = /^(eye|kill|sweeps|tapCount)$/;
/** WGSL's own members: swizzles, and those of what built-in functions return. */
const BUILT_IN_MEMBER = /^([xyzw]{1,4}|[rgba]{1,4}|fract|whole|exp|old_value|exchanged)$/;

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const GLOBAL = /(?<=^(?:@.* )?(?:var(?:<.*>)?|const|struct|fn) )\w+/gm;
const NUMBER = /^const (\w+) = (\d[\w.]*);$/gm;
const STRUCT = /^struct [\s\S]*?^}/gm;
const MEMBER = /\w+(?=:)/g;
const FUNCTION = /^fn [\s\S]*?^}/gm;
const LOCAL = /(?<=\b(?:let|var) )\w+|(?<=[(,]\s*(?:@\w+\(\w+\) )?)\w+(?=:)/g;
/** Not a member, a number's tail, an attribute or a built-in value's name. */
const NAME = /(?<![.@\w]|@builtin\()[a-z_]\w*/gi;
/** Neighbours that would fuse into one token, and the spaces that tell a comparison from a template. */
const KEPT_APART = /\w\w|[-+*/&]{2}|<|>=/;

const uncommented = (code) => code.replace(/\/\/.*/g, '');
const distinct = (code, pattern) => [...new Set(code.match(pattern))];
const letterFor = (index) => LETTERS[index % LETTERS.length] + (Math.floor(index / LETTERS.length) || '');

function shortenLocals(code, globals) {
  // One name can mean a module-scope variable in one block and a local in the next, or a local and a built-in function.
  const locals = distinct(code, LOCAL).filter((name) => !globals.includes(name));
  return code.replace(NAME, (name, at) =>
    locals.includes(name) && code[at + name.length] !== '(' ? letterFor(locals.indexOf(name)) : name,
  );
}

/**
 * Given the text of every file, returns a function that minifies one, so that a name is shortened alike in all.
 * Its second argument is that file with all that it builds on.
 */
export function createMinifier(everything) {
  const text = uncommented(everything);
  const structs = text.match(STRUCT);
  const members = distinct(structs.join(), MEMBER).filter(
    (name) => !PUBLIC_MEMBER.test(name) && !BUILT_IN_MEMBER.test(name),
  );
  const globals = distinct(text, GLOBAL).filter((name) => !PUBLIC.test(name));
  const shortMember = (name) => (members.includes(name) ? letterFor(members.indexOf(name)) : name);
  // The library shares a module with the host's code, so its names keep their prefix.
  const shortGlobal = (name) => (/^far_?shade/i.test(name) ? 'farShade' : '_') + globals.indexOf(name);

  return (code, whole = code) => {
    const inScope = distinct(uncommented(whole), GLOBAL);
    const numbers = new Map([...uncommented(whole).matchAll(NUMBER)].map(([, name, value]) => [name, value]));
    const isRenamed = (name) => inScope.includes(name) && globals.includes(name);
    return (
      uncommented(code)
        .replace(NUMBER, '')
        .replace(NAME, (name) => numbers.get(name) ?? name)
        .replace(FUNCTION, (body) => shortenLocals(body, inScope))
        .replace(/(?<=\.)[a-z]\w*/gi, shortMember)
        .replace(STRUCT, (struct) => struct.replace(MEMBER, shortMember))
        .replace(NAME, (name) => (isRenamed(name) ? shortGlobal(name) : name))
        // Line breaks stay, because engines' preprocessors read by the line.
        .replace(/\s*\n\s*/g, '\n')
        .replace(/(.) (?=(.))/g, (all, before, after) => (KEPT_APART.test(before + after) ? all : before))
        .replace(/(\d)\.0\b/g, '$1.')
        .replace(/\b0\.(\d)/g, '.$1')
        .trimStart()
    );
  };
}
