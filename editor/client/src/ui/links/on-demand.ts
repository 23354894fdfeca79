// One bundle for all of it: each further one would cut the first load into more pieces, which compress worse.
export { follow, followInSource } from "./follow";
export { install } from "./in-view";
export { includePictures, mentionPictures, storePictures } from "./pictures";
