"use strict";(self.rspackChunkreadback_unroll=self.rspackChunkreadback_unroll||[]).push([[405],{20(e,t,r){var n=r(21),o=r.n(n),a=r(22),i=(r.n(a))()(o());i.push([e.id,`/* A windowing mode sets \`display\` on a cell itself. */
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

.rb-question,
.rb-answer {
  scroll-margin: 1em 0 4em;
}

.rb-sending .rb-rest::after {
  display: block;
  content: "Your commits and skips go to your course’s server, which counts them for the class and shows no names. Nothing else is sent until you hand in.";
}

.rb-counter {
  display: flex;
  flex-direction: column;
  align-items: start;
  gap: 0.8em;
  padding: 1em;
  overflow-y: auto;
  color: var(--jp-content-font-color1);
  font-size: var(--jp-content-font-size1);
}

.rb-counter > p {
  margin: 0;
}

.rb-counter > p:empty {
  margin-top: -0.8em;
}

.rb-counter > [role="alert"] {
  color: var(--jp-error-color1);
}

.rb-counter > button {
  flex: none;
}

.rb-counter > button[aria-busy] {
  opacity: 0.6;
}

.rb-counter > div {
  flex: 1 0 20em;
  align-self: stretch;
}

.rb-counter iframe {
  display: block;
  box-sizing: border-box;
  width: 100%;
  height: 100%;
  border: 1px solid var(--jp-border-color1);
  background: white;
}
`,""]),r.d(t,{},{A:i})},22(e){e.exports=function(e){var t=[];return t.toString=function(){return this.map(function(t){var r="",n=void 0!==t[5];return t[4]&&(r+="@supports (".concat(t[4],") {")),t[2]&&(r+="@media ".concat(t[2]," {")),n&&(r+="@layer".concat(t[5].length>0?" ".concat(t[5]):""," {")),r+=e(t),n&&(r+="}"),t[2]&&(r+="}"),t[4]&&(r+="}"),r}).join("")},t.i=function(e,r,n,o,a){"string"==typeof e&&(e=[[null,e,void 0]]);var i={};if(n)for(var s=0;s<this.length;s++){var c=this[s][0];null!=c&&(i[c]=!0)}for(var l=0;l<e.length;l++){var u=[].concat(e[l]);n&&i[u[0]]||(void 0!==a&&(void 0===u[5]||(u[1]="@layer".concat(u[5].length>0?" ".concat(u[5]):""," {").concat(u[1],"}")),u[5]=a),r&&(u[2]&&(u[1]="@media ".concat(u[2]," {").concat(u[1],"}")),u[2]=r),o&&(u[4]?(u[1]="@supports (".concat(u[4],") {").concat(u[1],"}"),u[4]=o):u[4]="".concat(o)),t.push(u))}},t}},21(e){e.exports=function(e){return e[1]}},13(e,t,r){r.r(t);var n=r(14),o=r.n(n),a=r(15),i=r.n(a),s=r(16),c=r.n(s),l=r(17),u=r.n(l),d=r(18),p=r.n(d),f=r(19),m=r.n(f),h=r(20),v={};v.styleTagTransform=m(),v.setAttributes=u(),v.insert=c().bind(null,"head"),v.domAPI=i(),v.insertStyleElement=p(),o()(h.A,v);let b=h.A&&h.A.locals?h.A.locals:void 0;r.d(t,{},{default:b})},14(e){var t=[];function r(e){for(var r=-1,n=0;n<t.length;n++)if(t[n].identifier===e){r=n;break}return r}function n(e,n){for(var o={},a=[],i=0;i<e.length;i++){var s=e[i],c=n.base?s[0]+n.base:s[0],l=o[c]||0,u="".concat(c," ").concat(l);o[c]=l+1;var d=r(u),p={css:s[1],media:s[2],sourceMap:s[3],supports:s[4],layer:s[5]};if(-1!==d)t[d].references++,t[d].updater(p);else{var f=function(e,t){var r=t.domAPI(t);return r.update(e),function(t){t?(t.css!==e.css||t.media!==e.media||t.sourceMap!==e.sourceMap||t.supports!==e.supports||t.layer!==e.layer)&&r.update(e=t):r.remove()}}(p,n);n.byIndex=i,t.splice(i,0,{identifier:u,updater:f,references:1})}a.push(u)}return a}e.exports=function(e,o){var a=n(e=e||[],o=o||{});return function(e){e=e||[];for(var i=0;i<a.length;i++){var s=r(a[i]);t[s].references--}for(var c=n(e,o),l=0;l<a.length;l++){var u=r(a[l]);0===t[u].references&&(t[u].updater(),t.splice(u,1))}a=c}}},16(e){var t={};e.exports=function(e,r){var n=function(e){if(void 0===t[e]){var r=document.querySelector(e);if(window.HTMLIFrameElement&&r instanceof window.HTMLIFrameElement)try{r=r.contentDocument.head}catch(e){r=null}t[e]=r}return t[e]}(e);if(!n)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");n.appendChild(r)}},18(e){e.exports=function(e){var t=document.createElement("style");return e.setAttributes(t,e.attributes),e.insert(t,e.options),t}},17(e,t,r){e.exports=function(e){var t=r.nc;t&&e.setAttribute("nonce",t)}},15(e){e.exports=function(e){if("u"<typeof document)return{update:function(){},remove:function(){}};var t=e.insertStyleElement(e);return{update:function(r){var n,o,a;n="",r.supports&&(n+="@supports (".concat(r.supports,") {")),r.media&&(n+="@media ".concat(r.media," {")),(o=void 0!==r.layer)&&(n+="@layer".concat(r.layer.length>0?" ".concat(r.layer):""," {")),n+=r.css,o&&(n+="}"),r.media&&(n+="}"),r.supports&&(n+="}"),(a=r.sourceMap)&&"u">typeof btoa&&(n+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(a))))," */")),e.styleTagTransform(n,t,e.options)},remove:function(){var e;null===(e=t).parentNode||e.parentNode.removeChild(e)}}}},19(e){e.exports=function(e,t){if(t.styleSheet)t.styleSheet.cssText=e;else{for(;t.firstChild;)t.removeChild(t.firstChild);t.appendChild(document.createTextNode(e))}}}}]);