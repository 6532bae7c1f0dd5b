// Calls to worker/api.py.

export const callApi = (python, name, ...values) => python.call(`sentlib_tools.site.practice.worker.api:${name}`, ...values);
