// Tells the page hooks what to emulate, in a browser whose platform asks for that.

hookHandlers.emulation = () => config.emulation;
operations.shareEmulation = () => tellPage("emulation", config.emulation ?? {});
