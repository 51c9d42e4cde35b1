import type { Ecosystem } from "../ecosystem";
import { jsonDependencies } from "../shared/dependencies";
import { adjustRun, readBun } from "./bun";
import { copying } from "./copying";
import { COUNT_READERS } from "./counts";
import { discoverDeno, discoverScripts } from "./discover";
import { MANIFESTS } from "./manifests";
import { reporter } from "./reporter";
import { syntax } from "./syntax";
import { testing } from "./testing";

export const javascript: Ecosystem = {
  name: "JavaScript",
  ...testing,

  extensions: ["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx", "vue", "svelte"],
  syntax,
  typeFiles: /\.d\.[cm]?ts$/,
  testCases: [/.*[._-](test|spec|cy|e2e|test-d|tst)\.[cm]?[jt]sx?/, /(tests?|test[-_].*)\.[cm]?[jt]sx?/],
  testFolders: [/cypress|__(tests|mocks|snapshots|fixtures)__/],
  runnerConfig: [
    /\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|bunfig\.toml|pnpm-workspace\.yaml|turbo\.json|nx\.json/,
    /(jest|vitest|vite|playwright|cypress|ava|karma|babel|eslint|prettier|stylelint|wdio|nyc|c8|xo)([.-][\w-]+)?\.(config|conf|workspace|setup)(\.[\w-]+)?\.(json[c5]?|ya?ml|toml|[cm]?[jt]sx?)/,
    /(setup-?[Tt]ests?|global-?[Ss]etup|jest-setup)\.[cm]?[jt]sx?|mocha\.opts|jasmine\.json/,
    /\.(mocha|tap|nyc|c8|babel|swc|eslint|prettier|stylelint|oxlint)rc(\.(json[c5]?|ya?ml|toml|[cm]?[jt]sx?))?/,
    /\.(eslint|prettier|stylelint)ignore|biome\.jsonc?|eslint-suppressions\.json/,
  ],
  manifests: MANIFESTS,
  dependencyFiles: [{ name: /(package|deno)\.jsonc?/, read: jsonDependencies }],
  lockFiles: [/npm-shrinkwrap\.json/],
  writtenByInstall: [/\.(yarn|husky)\/.+|\.pnp\..*|pnpm-workspace\.yaml/],

  packageFolders: ["node_modules"],
  programFolders: ["node_modules/.bin"],
  ...copying,
  reportFolders: ["playwright-report"],
  buildOutput: [".next", ".nuxt"],
  caches: [".vite", ".vitest", ".vite-temp", ".turbo", ".nyc_output"],
  ignored: ({ usesGit }) => ["node_modules", ...(usesGit ? [] : [".next/"])],

  buildCaches: ({ env, home }) => [env.npm_config_cache || env.NPM_CONFIG_CACHE || `${home}/.npm`],
  taskCacheSwitches: { TURBO_FORCE: "true", TURBO_ENV_MODE: "loose", NX_SKIP_NX_CACHE: "true" },

  linters: "eslint biome prettier oxlint stylelint xo standard semistandard tsd tstyche attw knip".split(" "),
  otherLinters: ["tsc", "vue-tsc", "fmt"],

  reporter,
  adjustRun,
  resultReaders: [readBun],
  countReaders: COUNT_READERS,
  junitWriters: ["playwright", "bun", "deno"],
  failureHeadings: [/^(✖ failing tests:| {2}\d+ failing$|⎯+ Failed | {2}● (?!Console))/],
  chatter: [
    /^\s*((# |ℹ )?duration_ms|(failureType|type|code|name|operator|stack): |(# |ℹ )(suites|cancelled|skipped|todo) 0$)/,
    /\(node:|^\s*(at |async )*node:|^\s*at .*node_modules|^\(pass\) /,
    // npm's banner, and ESLint's total when it only warns.
    /^(> \S+@\S+ \S+$|✖ \d+ problems? \(0 errors)/,
  ],
  coverageRows: [
    /^(# |ℹ )?(-+\|[-|]+$|-{20,}$|=+( Coverage summary =+)?$|(Statements|Branches|Functions|Lines) +: )/,
    /^.*\| +((% Stmts|line %) |[\d.]+ \| +[\d.]+ \| +[\d.]+ \|)/,
  ],

  discoverScripts,
  discover: discoverDeno,
};
