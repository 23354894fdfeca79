export const sectionHandlers = {};
