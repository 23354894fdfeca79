import { bundle } from "../bundle.mjs";

export default function buildServiceWorker() {
  return bundle({ entryPoints: ["src/offline/service-worker.ts"], entryNames: "[name]", format: "iife" });
}
