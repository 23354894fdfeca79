export default {
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    isolate: false,
    setupFiles: "test/support/browser-globals.ts",
  },
};
