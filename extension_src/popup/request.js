import { api } from "../platform/api.js";
import { drawSiteRequests } from "./site-requests.js";
import { drawRequests, watchOverview } from "./view.js";

watchOverview(async (overview) => {
  // The window that `request_human` opens and the tab that Ask opens each close after their own last request.
  if ((location.hash === "#sites" ? drawSiteRequests : drawRequests)(overview)) return;
  const own = await api.tabs.getCurrent();
  if (own?.id !== undefined) await api.tabs.remove(own.id);
});
