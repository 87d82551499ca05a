import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../controls/inputs";
import { Notice } from "../controls/layout";
import { useAction, useTrait } from "./model";

type Change = [name: string, what: string, refreshable: boolean];

/** What has become of the objects that the view was made from, as `widgets/following` tells it. */
export function Stale() {
  const [changes] = useTrait<Change[]>("_changes");
  const [lost] = useTrait<string>("_lost");
  const [dismissed, dismiss] = useState("");
  const [asked, setAsked] = useState(false);
  const act = useAction();
  const refresh = async () => {
    setAsked(true);
    dismiss("");
    await act("renew");
    setAsked(false);
  };
  if (!changes.length) {
    return lost && lost !== dismissed ? (
      <Notice tone="info">
        {lost} <Button look="link" label="Dismiss" onClick={() => dismiss(lost)} />
      </Notice>
    ) : null;
  }
  return (
    <Notice tone="warning">
      <span data-testid="stale">
        This view is stale:{" "}
        {changes.map(([name, what], at) => (
          <Fragment key={name + what}>
            {at > 0 && ", and "}
            <b>{name}</b> {what}
          </Fragment>
        ))}
        .{" "}
        {changes.some(([, , refreshable]) => refreshable) && (
          <Button look="link" label="Refresh" disabled={asked} onClick={refresh} />
        )}
      </span>
    </Notice>
  );
}
