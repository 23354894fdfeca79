export default {
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: "100%",
    isolate: false,
    setupFiles: "test/support/browser-globals.ts",
  },
};
