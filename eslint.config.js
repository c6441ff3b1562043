import js from "@eslint/js";
import globals from "globals";

const markup = "Build elements with el(), so that what a user typed stays text.";

export default [
  { ignores: [".venv/", ".pythons/", "dist/"] },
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
    ignores: ["client_demo/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
];
