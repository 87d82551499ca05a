import { useEffect, useState } from "preact/hooks";
import { useAction, useTrait } from "../runtime/model";
import { Button } from "./inputs";

export function saveFile(name: string, content: BlobPart, type: string): void {
  const url = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 10_000);
}

/** Saves the text that a Python action returns, as made by `export.to_csv`. */
export function DownloadCsv(props: { label: string; action: string; file: string }) {
  const act = useAction();
  const download = async () => {
    const text = await act<string>(props.action);
    // Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    if (text !== undefined) saveFile(props.file, `\uFEFF${text}`, "text/csv");
  };
  return <Button look="tool" icon="download" label={props.label} onClick={download} />;
}

/** Saves what `widget.save` would. It is off during long work, which it would have to wait for. */
export function DownloadReport() {
  const [progress] = useTrait<object | null>("_progress");
  const [writing, setWriting] = useState(false);
  const act = useAction();
  const download = async () => {
    setWriting(true);
    const html = await act<string>("report_html");
    setWriting(false);
    if (html !== undefined) saveFile("report.html", html, "text/html");
  };
  const disabled = writing || !!progress;
  return <Button look="tool" icon="report" label="Report" disabled={disabled} onClick={download} />;
}

export function CopyCode({ code }: { code: string }) {
  const [copied, setCopied] = useState(false);
  const [refused, setRefused] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(code);
      setCopied(true);
    } catch {
      // Pages served over plain HTTP have no clipboard: show the code instead.
      setRefused(!refused);
    }
  };
  return (
    <>
      <Button
        look="tool"
        icon={copied ? "check" : "code"}
        label={copied ? "Copied" : "Copy code"}
        onClick={copy}
      />
      {refused && <pre class="pw-code pw-code-to-copy">{code}</pre>}
    </>
  );
}
