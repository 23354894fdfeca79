// The pictures that came with pasted HTML: in their own addresses, or in the RTF that Word puts beside it.
import { fromHex } from "@exodus/bytes/hex.js";
import { percentDecoded } from "../../base/percent-decoded";

const DATA_ADDRESS = /^data:(image\/[\w.+-]+)[^,]*?(;base64)?,(.*)$/is;
/** A picture's settings, which may hold groups, and then its bytes. */
const RTF_PICTURE = /\\(png|jpeg)blip(?:\\[a-z]+-?\d* ?|\s|\{[^{}]*\})*([\da-f\s]+)\}/g;

export function fromDataAddress(address: string): File | undefined {
  const [, type, isBase64, data = ""] = DATA_ADDRESS.exec(address) ?? [];
  if (!type) return undefined;
  const text = percentDecoded(data);
  return new File([isBase64 ? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)) : text], "", {
    type,
  });
}

/** For each address, a function that gives its picture, or throws if that is damaged. */
export function carriedPictures(addresses: string[], rtf: string): Array<() => File | undefined> {
  const inRtf = [...rtf.matchAll(RTF_PICTURE)];
  // Only their order ties the two together, so with one too many or too few they could be mixed up.
  const areInRtf = inRtf.length === addresses.filter((address) => address.startsWith("file:")).length;
  return addresses.map((address) => {
    const [, kind, hex] = (areInRtf && address.startsWith("file:") && inRtf.shift()) || [];
    if (!hex) return () => fromDataAddress(address);
    return () => new File([fromHex(hex.replace(/\s/g, "")) as BlobPart], "", { type: `image/${kind}` });
  });
}
