import type { AnyModel } from "@anywidget/types";

interface Reply {
  id: string;
  result?: unknown;
  error?: string;
}

/** Run one of the Python widget's `@action` methods, and get its result. */
export function call<T = void>(model: AnyModel, action: string, args: object = {}): Promise<T> {
  const id = Math.random().toString(36).slice(2);
  return new Promise((resolve, reject) => {
    const onReply = (reply: Reply) => {
      if (reply.id !== id) return;
      model.off("msg:custom", onReply);
      if (reply.error === undefined) resolve(reply.result as T);
      else reject(new Error(reply.error));
    };
    model.on("msg:custom", onReply);
    model.send({ id, action, args });
  });
}
