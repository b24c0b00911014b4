import javascript from "@eslint/js";
import typescript from "typescript-eslint";

export default [{ ignores: ["dist"] }, javascript.configs.recommended, ...typescript.configs.strict];
