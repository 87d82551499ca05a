import { Checkbox } from "../controls/inputs";
import { useTrait } from "../runtime/model";

/** One switch for all bad rows. It stands in the section whose problem it last answered. */
export function LeaveOut({ section }: { section: "roles" | "link" | "features" | "split" }) {
  const [place] = useTrait<string | null>("_leave_out_at");
  const dropping = useTrait<boolean>("drop_incomplete");
  return place === section ? (
    <div class="pw-switches pw-leave-out">
      <Checkbox
        label="Leave out rows with missing or unreadable values"
        hint="The preview says how many, and the code leaves out the same ones"
        bind={dropping}
      />
    </div>
  ) : null;
}
