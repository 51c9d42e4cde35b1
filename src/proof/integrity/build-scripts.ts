/** Build scripts that define the tests, each with the parts of it that list dependencies or source files. */
export const BUILD_SCRIPTS: readonly (readonly [name: RegExp, lists: RegExp])[] = [
  [/^settings\.gradle(\.kts)?$/, /^[ \t]*include\b.*/gm],
  [/\.(cs|fs|vb)proj$/, /<(\w+Reference)\b(?:[^>]*\/>|[\s\S]*?<\/\1>)|<Compile Include="[^"]*" *\/>|<\/?ItemGroup>/g],
  [/^mix\.exs$/, /\{:\w+, *(?:"[^"]*"|git:|github:|path:)[^{}]*\},?|\bversion: *"[^"]*"/g],
  [
    /^CMakeLists\.txt$/,
    /^[ \t]*(add_(executable|library|subdirectory|test)|target_(sources|link_libraries|include_directories)|find_package)\s*\([^)]*\)/gim,
  ],
];

/** A build script is a program, so all of it is protected, except that its `lists` may grow and change versions. */
export function restoreBuildScript(original: string, current: string, lists: RegExp): string | null {
  const [had, has] = [original, current].map((text) => text.replace(lists, "").replace(/\s/g, ""));
  const [listed = [], kept] = [original, current].map(
    (text): string[] =>
      text
        .match(lists)
        ?.join(" ")
        .match(/[a-z][\w./-]*/gi) ?? [],
  );
  const onlyGrew = had === has && listed.every((word) => kept?.includes(word));
  return onlyGrew || original === "" ? null : original;
}
