export const quoteHandlers = {};
