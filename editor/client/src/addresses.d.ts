// The build turns these imports into the address of a file: see build/bundle.mjs.
declare module "*?url" {
  const address: string;
  export default address;
}
declare module "*?worker" {
  const address: string;
  export default address;
}
