/** Requests to `pref_widgets/widgets/workspace.py`. */
import { type Kernel, KernelMessage } from "@jupyterlab/services";

const PROTOCOL = 2;
const REQUEST_KEY = "pref_widgets";
const ANSWER_MIME = "text/vnd.pref-widgets.answer";

export const KIND_TITLES = {
  explorer: "explorer",
  builder: "task builder",
  viewer: "ranking viewer",
};
export type Kind = keyof typeof KIND_TITLES;

export interface Variable {
  name: string;
  kind: "frame" | "task" | "model";
  type: string;
  shape: number[];
}

/** A task's view has no widget while its model is being fitted, or if that has failed. */
export interface View {
  kind: Kind;
  name: string;
  modelId: string | null;
  failure: string;
}

export type Request =
  | { action: "list" }
  | { action: "open"; key: string; kind: Kind; name: string }
  | { action: "close" | "code"; key: string };

export interface Answer {
  protocol: number;
  variables: Variable[];
  views: Record<string, View>;
  /** Whether `askWhileBusy` will work from now on. */
  listening: boolean;
  code?: string;
  error?: string;
}

export class PackageMissing extends Error {}

function parse(text: string): Answer {
  const answer: Answer = JSON.parse(text);
  if (answer.protocol !== PROTOCOL) {
    throw new Error("This kernel and JupyterLab have different versions of pref_widgets.");
  }
  return answer;
}

/** A silent, empty execution: it leaves no history, name or execution count. */
export async function ask(kernel: Kernel.IKernelConnection, request: Request): Promise<Answer> {
  // The JSON of a string is also a Python string, so the request can only ever be text.
  const text = JSON.stringify(JSON.stringify(request));
  const expression = `__import__("pref_widgets.widgets.workspace", fromlist=["ask"]).ask(${text})`;
  const { content } = await kernel.requestExecute({
    code: "",
    silent: true,
    store_history: false,
    stop_on_error: false,
    user_expressions: { [REQUEST_KEY]: expression },
  }).done;
  if (content.status === "error") throw new Error(`${content.ename}: ${content.evalue}`);
  // A cell that fails aborts the requests queued behind it.
  if (content.status !== "ok") return ask(kernel, request);
  const result = content.user_expressions[REQUEST_KEY] as {
    status: string;
    data: Record<string, string>;
    ename: string;
    evalue: string;
  };
  if (result.status === "ok") return parse(result.data[ANSWER_MIME] ?? "{}");
  if (result.evalue === "No module named 'pref_widgets'") throw new PackageMissing();
  throw new Error(`${result.ename}: ${result.evalue}`);
}

/** Answered beside a running cell. workspace.py says why this is not sent to a subshell. */
export async function askWhileBusy(kernel: Kernel.IKernelConnection, request: Request) {
  const message = KernelMessage.createMessage<KernelMessage.IInfoRequestMsg>({
    msgType: "kernel_info_request",
    channel: "control" as never,
    session: kernel.clientId,
    content: { [REQUEST_KEY]: JSON.stringify(request) } as never,
  });
  const reply = await kernel.sendControlMessage(message as never, true).done;
  const text = (reply.content as unknown as Record<string, string | undefined>)[REQUEST_KEY];
  return text === undefined ? ask(kernel, request) : parse(text);
}

export const isOurs = ({ content }: KernelMessage.IMessage) =>
  REQUEST_KEY in ((content as { user_expressions?: object }).user_expressions ?? {});
