export { toggleFocusMode } from "./focus-mode";
export { showPalette } from "./palette";
export { chooseType } from "./type";
