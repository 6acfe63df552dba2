import "./input.js";
import "./export.js";
import "./search.js";
import { showPage } from "./pages.js";

showPage();
