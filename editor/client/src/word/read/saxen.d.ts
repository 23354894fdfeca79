declare module "saxen" {
  export class Parser {
    ns(prefixes: Record<string, string>): this;
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): this;
    on(event: "closeTag" | "attention", handle: () => void): this;
    on(event: "text" | "cdata", handle: (text: string) => void): this;
    on(event: "error", handle: (error: Error) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
