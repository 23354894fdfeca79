// What the writer can choose a model of their own from.
import type { Offers, OwnModel, Provider } from "../protocol/generated-assistant";

export interface Source {
  name: string;
  provider: Provider;
  /** Where it listens unless it was told otherwise. */
  url?: string;
}

const SOURCES: Source[] = [
  { name: "Anthropic", provider: "anthropic" },
  { name: "OpenAI", provider: "openai" },
  { name: "Google Gemini", provider: "gemini" },
  { name: "OpenRouter", provider: "openrouter" },
  { name: "Ollama", provider: "compatible", url: "http://localhost:11434/v1" },
  { name: "LM Studio", provider: "compatible", url: "http://localhost:1234/v1" },
  { name: "llama.cpp", provider: "compatible", url: "http://localhost:8080/v1" },
  { name: "Another address", provider: "compatible" },
];

export function sourcesOf({ providers, hosts }: Offers): Source[] {
  const isAllowed = ({ host }: URL) => !hosts || hosts.includes(host);
  return SOURCES.filter(
    ({ provider, url }) => providers.includes(provider) && (!url || isAllowed(new URL(url))),
  );
}

export function sourceOf({ provider, url }: OwnModel): Source {
  const ofProvider = SOURCES.filter((each) => each.provider === provider);
  return ofProvider.find((each) => each.url === url) ?? (ofProvider.at(-1) as Source);
}

/** Empty while the address is not one. */
export function recipientOf(model: OwnModel): string {
  if (model.provider !== "compatible") return sourceOf(model).name;
  return URL.parse(model.url ?? "")?.host ?? "";
}
