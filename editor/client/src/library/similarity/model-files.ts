/** The server that hands out the model. */
export interface ModelServer {
  address: string;
  /** The extension has no cookie. */
  key?: string | null;
}

export async function fetchModelFile({ address, key }: ModelServer, path: string): Promise<Response> {
  const headers: HeadersInit = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(new URL(`/library/model/${path}`, address), { headers }).catch(() => {
    throw new Error("The server could not be reached.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered ${response.status}.`);
}

/** Changes with the model's files. Vectors of different models cannot be compared. */
export async function fetchModelId(server: ModelServer): Promise<string> {
  return (await (await fetchModelFile(server, "")).json()).id;
}
