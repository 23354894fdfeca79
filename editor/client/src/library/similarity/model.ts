import { Tokenizer } from "@huggingface/tokenizers";
import runtimeAddress from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { Model } from "./embedder";
import { fetchModelFile, type ModelServer } from "./model-files";

const MOST_TOKENS = 128;

function unit(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** The direction of the mean of `rows`. */
function meanDirection(rows: Float32Array[]): Float32Array {
  return unit(rows.reduce((sum, row) => sum.map((value, index) => value + (row[index] as number))));
}

async function embedPassage(passage: string, tokenizer: Tokenizer, session: InferenceSession) {
  // The last token marks the end, so it stays.
  const ids = tokenizer
    .encode(passage)
    .ids.filter((_, at, all) => at < MOST_TOKENS - 1 || at === all.length - 1);
  const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
  const tensor = (name: string) => new Tensor("int64", inputs[name] ?? ids.map(() => 0), [1, ids.length]);
  const outputs = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, tensor(name)])),
  );
  const tokens = (outputs[session.outputNames[0] as string] as Tensor).data as Float32Array;
  const width = tokens.length / ids.length;
  return meanDirection(ids.map((_, at) => tokens.subarray(at * width, (at + 1) * width)));
}

/** Loads a sentence model into this thread, which it then keeps busy for each passage. */
export async function loadModel(server: ModelServer, id: string): Promise<Model> {
  env.wasm.numThreads = 1;
  env.wasm.wasmPaths = { wasm: new URL(runtimeAddress, location.href) };
  const file = (name: string) => fetchModelFile(server, `${id}/${name}`);
  const [vocabulary, options, weights] = await Promise.all([
    file("tokenizer.json").then((response) => response.json()),
    file("tokenizer_config.json").then((response) => response.json()),
    file("model.onnx").then((response) => response.arrayBuffer()),
  ]);
  const tokenizer = new Tokenizer(vocabulary, options);
  const session = await InferenceSession.create(weights);
  return {
    async embed(passages) {
      const vectors: Float32Array[] = [];
      for (const passage of passages) vectors.push(await embedPassage(passage, tokenizer, session));
      return meanDirection(vectors);
    },
    close: () => session.release(),
  };
}
