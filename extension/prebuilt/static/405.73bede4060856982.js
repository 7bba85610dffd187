"use strict";(self.rspackChunkreadback_unroll=self.rspackChunkreadback_unroll||[]).push([[405],{25(r,e,o){var t=o(26),n=o.n(t),i=o(27),a=(o.n(i))()(n());a.push([r.id,`/* A windowing mode sets \`display\` on a cell itself. */
.jp-Notebook .jp-Cell.rb-hidden,
.rb-rolled .jp-Notebook-footer {
  display: none !important;
}

/* What settles a question is hidden until the commit, so it needs no fold as well. */
.rb-chapter details.rb-settles[open] > summary {
  display: none;
}

.rb-rest {
  margin: 1em 0 0;
  color: var(--jp-content-font-color1);
  font-family: var(--jp-content-font-family);
  font-size: var(--jp-ui-font-size1);
  text-align: center;
}

.rb-rest button {
  padding: 0.4em;
  border: none;
  background: none;
  color: inherit;
  font: inherit;
  text-decoration: underline;
  cursor: pointer;
}

.rb-offer {
  display: flex;
  flex-wrap: wrap;
  gap: 0.4em 1em;
  align-items: center;
  max-width: 60em;
  margin: 0.5em 0 0.3em calc(var(--jp-cell-prompt-width) + var(--jp-cell-collapser-width));
  padding: 0.55em 1em;
  border: 1px solid var(--jp-border-color2);
  border-left: 5px solid var(--jp-warn-color1);
  border-radius: 5px;
  color: var(--jp-content-font-color1);
  font-family: var(--jp-content-font-family);
  font-size: var(--jp-content-font-size1);
}

.rb-offer button {
  padding: 0.35em 0.9em;
  border: none;
  border-radius: 5px;
  background: var(--md-blue-700, #1976d2);
  color: #fff;
  font: inherit;
  font-weight: 600;
  cursor: pointer;
}

/* The offer stands in for a control that has stopped. */
.jp-Cell:has(> .rb-offer:not(.rb-copy)) .jp-OutputArea-child:has(.jupyter-widgets) {
  display: none;
}

@media (width <= 760px) {
  .rb-offer {
    margin-left: var(--jp-cell-collapser-width);
  }
}

.rb-question,
.rb-answer {
  scroll-margin: 1em 0 4em;
}

.rb-sending .rb-rest::after {
  display: block;
  content: "Your commits and skips go to your course’s server, which counts them for the class and shows no names. Nothing else is sent until you hand in.";
}

.rb-sitting .jp-CodeCell .jp-Cell-inputWrapper,
.rb-sitting :is(.jp-OutputArea-prompt, .jp-OutputArea-promptOverlay, .jp-InputPrompt),
.rb-sitting :is(.jp-Collapser, .jp-cell-toolbar, .jp-Notebook-footer) {
  display: none !important;
}

.rb-sitting .rb-paper {
  gap: 0.7em;
}

.rb-sitting .rb-paper .jupyter-button {
  width: auto;
}

.rb-sitting .rb-paper :is(button, input) {
  scroll-margin-top: 8em;
}

/* The clock stays in view, which needs boxes around it that do not scroll. */
.rb-sitting .jp-CodeCell,
.rb-sitting .jp-CodeCell :has(.rb-clock) {
  min-width: 0;
  overflow: visible !important;
}

.rb-sitting .rb-clock {
  position: sticky;
  top: 0;
  z-index: 2;
  border-bottom: 1px solid var(--jp-border-color1);
  background: var(--jp-layout-color0);
}

.rb-sitting .rb-clock p:not(.rb-card) {
  font-weight: 600;
}

/* The kernel renews this every few seconds, so it shows only once the kernel is silent. */
.rb-sitting .rb-clock p.rb-silence {
  display: block !important;
  visibility: hidden;
  height: 0;
  margin: 0;
  overflow: hidden;
  line-height: 1.4;
  animation: rb-silence 0s 10s forwards;
}

@keyframes rb-silence {
  to {
    visibility: visible;
    height: auto;
    padding: 0.5em 1em;
    border: 2px solid var(--jp-warn-color0);
  }
}

.rb-costs {
  max-width: 36em;
  font-size: var(--jp-content-font-size1);
}

.rb-costs p {
  margin: 0 0 0.6em;
}

.rb-course {
  overflow-y: auto !important;
  container-type: inline-size;
  background: var(--jp-layout-color0);
  color: var(--jp-content-font-color1);
  font: var(--jp-content-font-size1) / 1.5 var(--jp-content-font-family);
  overflow-wrap: anywhere;
}

[data-jp-theme-light="false"] .rb-course {
  color-scheme: dark;
}

.rb-course * {
  box-sizing: border-box;
}

.rb-course .rb-column,
.rb-course .rb-result,
.rb-course form,
.rb-course label {
  display: flex;
  flex-direction: column;
  gap: 0.5em;
}

.rb-course .rb-column {
  max-width: 62em;
  min-height: 100%;
  margin: 0 auto;
  padding: 1em;
}

.rb-course :is(h1, h2, p, ul) {
  margin: 0;
}

.rb-course h1 {
  font-size: 1.6em;
  font-weight: 700;
}

.rb-course h2 {
  font-size: 1.1em;
  font-weight: 600;
}

.rb-course .rb-soft {
  color: var(--jp-ui-font-color1);
  font-size: 0.92em;
}

.rb-course :is(.rb-next, .rb-request, .rb-problem:not(:empty)) {
  margin: 0.6em 0;
  padding: 0.7em 1em;
  border: 1px solid var(--jp-border-color2);
  border-left: 5px solid var(--rb-tone, var(--jp-brand-color1));
  border-radius: 5px;
}

.rb-course .rb-problem {
  --rb-tone: var(--jp-warn-color1);
}

.rb-course .rb-next button {
  margin-top: 0.5em;
}

.rb-course .rb-total {
  margin: 1em 0;
}

.rb-course .rb-chapters {
  padding: 0;
  list-style: none;
}

.rb-course li {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 12em 19em;
  gap: 0.3em 1em;
  align-items: center;
  padding: 0.7em 0;
  border-top: 1px solid var(--jp-border-color2);
}

.rb-course .rb-across {
  grid-column: 1 / -1;
}

.rb-course .rb-standing strong {
  display: block;
}

.rb-course .rb-buttons {
  display: flex;
  flex-wrap: wrap;
  gap: 0.5em;
}

@container (width < 48em) {
  .rb-course li {
    grid-template-columns: minmax(0, 1fr);
  }

  .rb-course .rb-standing strong {
    display: inline;
  }
}

.rb-course :is(button, select, textarea) {
  max-width: 100%;
  padding: 0.35em 0.9em;
  border: 1px solid var(--jp-border-color0);
  border-radius: 5px;
  background: var(--jp-layout-color0);
  color: inherit;
  font: inherit;
}

.rb-course :is(button, summary) {
  align-self: start;
  cursor: pointer;
}

.rb-course .rb-main {
  border-color: transparent;
  background: #1565c0;
  color: white;
  font-weight: 600;
}

.rb-course :focus-visible {
  outline: 2px solid var(--jp-content-font-color1) !important;
  outline-offset: 2px;
}

.rb-course.rb-course:focus-visible {
  outline: 1px solid var(--jp-brand-color1) !important;
  outline-offset: -1px;
}

.rb-course summary {
  display: list-item;
  padding: 0.2em 0;
  font-weight: 600;
}

.rb-course label {
  margin: 0;
  font-weight: inherit;
}

.rb-course .rb-typed {
  white-space: pre-wrap;
}

.rb-course .rb-result {
  flex: 1;
}

.rb-course iframe {
  flex: 1 0 26em;
  width: 100%;
  border: 1px solid var(--jp-border-color1);
}

.rb-clashes td,
.rb-clashes th {
  padding: 0.3em 1em 0.3em 0;
  text-align: left;
  vertical-align: top;
  white-space: pre-line;
}

#rb-site-bar {
  display: flex;
  gap: 8px;
  align-items: center;
  min-height: 34px;
  padding: 0 12px;
  border-bottom: 1px solid var(--jp-border-color1);
  background: var(--jp-layout-color2);
  color: var(--jp-ui-font-color0);
  font-size: var(--jp-ui-font-size1);
  line-height: 1.2;
}

@media (width <= 700px) {
  #rb-site-bar {
    flex-wrap: wrap;
    gap: 0 8px;
    min-height: 68px;
  }

  #rb-site-bar span {
    flex-basis: 100%;
  }
}

#rb-site-bar.rb-at-risk {
  box-shadow: inset 5px 0 var(--jp-warn-color1);
}

#rb-site-bar span {
  max-height: 2.4em;
  overflow: auto;
}

#rb-site-bar button {
  flex: none;
  padding: 3px 8px;
  border: 1px solid var(--jp-border-color0);
  border-radius: 3px;
  background: var(--jp-layout-color1);
  color: inherit;
  font: inherit;
  cursor: pointer;
}

/* On a phone, the restore dialog's buttons take two rows. */
.jp-Dialog-content:has(.rb-clashes) .jp-Dialog-footer {
  flex-wrap: wrap;
  gap: 8px;
}
`,""]),o.d(e,{},{A:a})},27(r){r.exports=function(r){var e=[];return e.toString=function(){return this.map(function(e){var o="",t=void 0!==e[5];return e[4]&&(o+="@supports (".concat(e[4],") {")),e[2]&&(o+="@media ".concat(e[2]," {")),t&&(o+="@layer".concat(e[5].length>0?" ".concat(e[5]):""," {")),o+=r(e),t&&(o+="}"),e[2]&&(o+="}"),e[4]&&(o+="}"),o}).join("")},e.i=function(r,o,t,n,i){"string"==typeof r&&(r=[[null,r,void 0]]);var a={};if(t)for(var s=0;s<this.length;s++){var l=this[s][0];null!=l&&(a[l]=!0)}for(var c=0;c<r.length;c++){var p=[].concat(r[c]);t&&a[p[0]]||(void 0!==i&&(void 0===p[5]||(p[1]="@layer".concat(p[5].length>0?" ".concat(p[5]):""," {").concat(p[1],"}")),p[5]=i),o&&(p[2]&&(p[1]="@media ".concat(p[2]," {").concat(p[1],"}")),p[2]=o),n&&(p[4]?(p[1]="@supports (".concat(p[4],") {").concat(p[1],"}"),p[4]=n):p[4]="".concat(n)),e.push(p))}},e}},26(r){r.exports=function(r){return r[1]}},18(r,e,o){o.r(e);var t=o(19),n=o.n(t),i=o(20),a=o.n(i),s=o(21),l=o.n(s),c=o(22),p=o.n(c),d=o(23),u=o.n(d),b=o(24),m=o.n(b),f=o(25),h={};h.styleTagTransform=m(),h.setAttributes=p(),h.insert=l().bind(null,"head"),h.domAPI=a(),h.insertStyleElement=u(),n()(f.A,h);let g=f.A&&f.A.locals?f.A.locals:void 0;o.d(e,{},{default:g})},19(r){var e=[];function o(r){for(var o=-1,t=0;t<e.length;t++)if(e[t].identifier===r){o=t;break}return o}function t(r,t){for(var n={},i=[],a=0;a<r.length;a++){var s=r[a],l=t.base?s[0]+t.base:s[0],c=n[l]||0,p="".concat(l," ").concat(c);n[l]=c+1;var d=o(p),u={css:s[1],media:s[2],sourceMap:s[3],supports:s[4],layer:s[5]};if(-1!==d)e[d].references++,e[d].updater(u);else{var b=function(r,e){var o=e.domAPI(e);return o.update(r),function(e){e?(e.css!==r.css||e.media!==r.media||e.sourceMap!==r.sourceMap||e.supports!==r.supports||e.layer!==r.layer)&&o.update(r=e):o.remove()}}(u,t);t.byIndex=a,e.splice(a,0,{identifier:p,updater:b,references:1})}i.push(p)}return i}r.exports=function(r,n){var i=t(r=r||[],n=n||{});return function(r){r=r||[];for(var a=0;a<i.length;a++){var s=o(i[a]);e[s].references--}for(var l=t(r,n),c=0;c<i.length;c++){var p=o(i[c]);0===e[p].references&&(e[p].updater(),e.splice(p,1))}i=l}}},21(r){var e={};r.exports=function(r,o){var t=function(r){if(void 0===e[r]){var o=document.querySelector(r);if(window.HTMLIFrameElement&&o instanceof window.HTMLIFrameElement)try{o=o.contentDocument.head}catch(r){o=null}e[r]=o}return e[r]}(r);if(!t)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");t.appendChild(o)}},23(r){r.exports=function(r){var e=document.createElement("style");return r.setAttributes(e,r.attributes),r.insert(e,r.options),e}},22(r,e,o){r.exports=function(r){var e=o.nc;e&&r.setAttribute("nonce",e)}},20(r){r.exports=function(r){if("u"<typeof document)return{update:function(){},remove:function(){}};var e=r.insertStyleElement(r);return{update:function(o){var t,n,i;t="",o.supports&&(t+="@supports (".concat(o.supports,") {")),o.media&&(t+="@media ".concat(o.media," {")),(n=void 0!==o.layer)&&(t+="@layer".concat(o.layer.length>0?" ".concat(o.layer):""," {")),t+=o.css,n&&(t+="}"),o.media&&(t+="}"),o.supports&&(t+="}"),(i=o.sourceMap)&&"u">typeof btoa&&(t+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(i))))," */")),r.styleTagTransform(t,e,r.options)},remove:function(){var r;null===(r=e).parentNode||r.parentNode.removeChild(r)}}}},24(r){r.exports=function(r,e){if(e.styleSheet)e.styleSheet.cssText=r;else{for(;e.firstChild;)e.removeChild(e.firstChild);e.appendChild(document.createTextNode(r))}}}}]);