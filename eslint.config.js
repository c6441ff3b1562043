import js from "@eslint/js";
import globals from "globals";

const markup = "Build elements with el(), so that what a user typed stays text.";

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  {
    files: ["client_demo/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: markup })),
      ],
    },
  },
  {
    // The report's files are joined into one script, and tsc checks their names as a whole.
    files: ["engine/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["examples/**/*.jsx"],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
  {
    ignores: ["client_demo/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
];
