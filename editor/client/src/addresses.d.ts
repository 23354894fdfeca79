// The build turns these imports into the address of a file, or its text: see build/bundle.mjs.
declare module "*?url" {
  const address: string;
  export default address;
}
declare module "*?worker" {
  const address: string;
  export default address;
}
declare module "*?module" {
  const address: string;
  export default address;
}
declare module "*?text" {
  const text: string;
  export default text;
}
