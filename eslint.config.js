import js from "@eslint/js";

// TypeScript finds undefined names, and knows the browser's.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
