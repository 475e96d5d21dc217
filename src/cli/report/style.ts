/** A print is always light. No element has a `style` attribute, so the page's policy can allow this sheet alone. */
export const STYLE = `
:root{color-scheme:light dark;--page:#fff;--ink:#1b2129;--soft:#59636f;--rule:#e0e4e9;--panel:#f2f4f7;--faded:#8b95a166;--neutral:#7d8793;--mistake:#e0244a;
--c0:#0b6bcb;--c1:#d9590b;--c2:#0d8f68;--c3:#b83d9e;--c4:#a38300;--c5:#1ba3c4;--c6:#6a4fd0}
@media screen and (prefers-color-scheme:dark){:root{--page:#13171c;--ink:#e5e9ee;--soft:#9ca7b4;--rule:#2c333c;--panel:#1d232a;
--c0:#5aa9ff;--c1:#ff9350;--c2:#3fcf9f;--c3:#ee82d6;--c4:#e0c341;--c5:#7fe0f2;--c6:#a794ff}}
*{box-sizing:border-box;print-color-adjust:exact}
body{max-width:1160px;margin:0 auto;padding:24px 16px 48px;background:var(--page);color:var(--ink);font:15px/1.45 system-ui,sans-serif}
h1{margin:0 0 12px;font-size:26px;line-height:1.2}
h2{margin:36px 0 4px;font-size:19px;break-after:avoid}
h3{margin:0;font-size:15px}
h1,p,li,dd,.strip,.matrix th{overflow-wrap:anywhere}
p,ul,summary{margin:2px 0 10px;color:var(--soft);font-size:13px}
h2+p{break-after:avoid}
ul{padding:0;list-style:none}
ul:has(+details){margin-bottom:0}
details p{padding-left:1em}
summary{margin:0;padding:3px 0;cursor:pointer}
dl{display:flex;flex-wrap:wrap;gap:8px 28px;margin:0}
dt{color:var(--soft);font-size:12px}
dd{margin:0;font-weight:600}
.room{container-type:inline-size;margin:6px 0 8px;font-size:13px}
table{border-collapse:collapse;font-size:1em;font-variant-numeric:tabular-nums}
th,td{padding:5px .75ch;text-align:right;font-weight:400}
td,.results [scope=row],.speed th{white-space:nowrap}
th[scope=col]{color:var(--soft);vertical-align:bottom}
tr>:first-child{padding-left:0;text-align:left}
.results,.speed{width:100%}
.results{--cell-direction:column-reverse;--cell-width:9.5ch;--cell-heading:var(--soft)}
.matrix{--cell-direction:row;--cell-width:0;--cell-heading:var(--ink)}
.results tr{border-bottom:1px solid var(--rule)}
.speed{font-size:13px}
.speed th,.speed td{padding:3px 8px}
.speed th{padding-left:0}
.bar{width:100%}
.bar svg{height:12px}
.bar rect{fill:var(--c)}
.area{fill:var(--neutral);stroke:none}
.matrices,.matrices .room{font-size:12px}
.matrix th,.matrix td{padding-block:3px}
.matrix th[scope=row]{max-width:24em}
.matrix td{border:1px solid var(--page);color:var(--soft)}
.matrix td[class]{color:var(--ink);background:color-mix(in srgb,var(--c) var(--heat),transparent)}
.hit{--c:var(--neutral)}.miss{--c:var(--mistake)}.mixed{--c:transparent}
.h0{--heat:6%}.h1{--heat:14%}.h2{--heat:26%}.h3{--heat:38%}.h4{--heat:50%}
.grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,var(--column,440px)),1fr));gap:20px 32px}
figure{display:flex;flex-direction:column;min-width:0;margin:0;break-inside:avoid}
svg{display:block;width:100%;overflow:visible}
figcaption:has(+.legend,+.plot){margin-bottom:auto}
.plot{padding:6px 14px 36px 42px}
.plot>svg{height:200px}
.tall .plot>svg{height:300px}
figure:has(+figure .strips){align-self:start}
text{fill:var(--soft);font-size:11px}
.x{text-anchor:middle}.y{text-anchor:end}
line{stroke:var(--rule)}
path{fill:none;stroke:var(--c);stroke-width:var(--width,1.75px);stroke-dasharray:var(--dash,none);stroke-linecap:round;
stroke-linejoin:round;vector-effect:non-scaling-stroke}
.dots{stroke-width:calc(3*var(--width,2px));stroke-dasharray:none}
.ideal,.drift{--c:var(--soft);--width:1px;--dash:3 4}
.drift{opacity:.6}
.unscored{fill:var(--faded);opacity:.5}
.swatch{display:inline-block;width:24px;height:10px;margin-right:6px;--width:2.5px}
/* Fixed, because a browser scrolls to the box whose label is pressed. */
.switches{position:fixed;top:0;opacity:0;pointer-events:none}
.legend{display:flex;flex-wrap:wrap;gap:4px;margin-bottom:6px;color:var(--soft);font-size:12px}
.legend label{display:flex;align-items:center;padding:3px 7px;border:1px solid var(--rule);border-radius:4px;cursor:pointer;user-select:none}
.strips{padding:0 14px 36px 42px}
.strip{margin-top:3px;color:var(--soft);font-size:12px}
.strip>svg{height:18px;background:var(--panel)}
.marks{stroke-dasharray:none;stroke-linecap:butt}
.ruler{height:1px}
footer{margin-top:36px}
@media (max-width:600px){h1{font-size:21px}.tall .plot>svg{height:240px}
.speed tr{display:flex;flex-wrap:wrap}.speed th{flex:1}.speed .bar{order:1;padding:0 0 6px}}
@media print{body{padding:0}.grid:not(.matrices){--column:300px}.room,.matrices,.matrices .room{font-size:9px}
::details-content{content-visibility:visible}.plot>svg{height:150px}.tall .plot>svg{height:220px}}
`;
