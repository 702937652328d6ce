import { api } from "../platform/api.js";
import { drawRequests, followOverview } from "./view.js";

followOverview(async (overview) => {
  if (drawRequests(overview)) return;
  const own = await api.tabs.getCurrent();
  if (own?.id !== undefined) await api.tabs.remove(own.id);
});
