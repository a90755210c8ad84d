import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const MARKUP_MESSAGE = "Build elements with ui/dom.js, so that user input is never parsed as HTML.";

export default defineConfig([
  globalIgnores([".venv/", "data/", "dist/"]),
  js.configs.recommended,
  {
    files: ["service/**/*.js"],
    // The scripts are served untranspiled, and must run in browsers from 2024.
    languageOptions: { ecmaVersion: 2024, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: MARKUP_MESSAGE,
        })),
      ],
      // These globals of `window` would hide a missing local variable from no-undef.
      "no-restricted-globals": ["error", "event", "history", "length", "name", "origin", "status", "top"],
      "no-return-assign": ["error", "always"],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
]);
