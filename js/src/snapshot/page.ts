/** The one script of a report, or of a notebook that was run for export. */
import { drawCharts } from "./charts";

drawCharts(document);
