// TeX's names for the signs of equations. KaTeX reads any others as they are.

const COMMANDS = new Map(
  `αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi πpi
  ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi
  ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge
  ⨁bigoplus ⨂bigotimes ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ∙bullet ⊕oplus ⊗otimes ∩cap ∪cup ∧land ∨lor ¬neg
  ∖setminus ≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq
  ⊇supseteq ⊥perp ∥parallel ∣mid →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto
  ↑uparrow ↓downarrow ∞infty ∂partial ∇nabla ∀forall ∃exists ∅emptyset ℏhbar ℓell ℵaleph …ldots ⋯cdots ⋮vdots ⋱ddots
  ⟨langle ⟩rangle 〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert ∠angle √surd \\backslash ~sim \u2003quad \u2001quad`
    .split(/[ \n]+/)
    .map((entry) => [entry.charAt(0), `\\${entry.slice(1)}`]),
);

const OTHERS: Record<string, string> = {
  "−": "-",
  "∗": "*",
  "′": "'",
  "″": "''",
  "^": "\\hat{}",
  "`": "\\grave{}",
  "\u00a0": "\\ ",
  "\u2009": "\\,",
  "\u2005": "\\:",
  "\u2004": "\\;",
};

export function commandFor(sign: string): string {
  if (/[\u200b\u2061-\u2064]/.test(sign)) return "";
  return COMMANDS.get(sign) ?? OTHERS[sign] ?? (/[{}%$&#_]/.test(sign) ? `\\${sign}` : sign);
}

export const FUNCTIONS = new Set(
  `sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg lim liminf limsup max min sup inf
  det dim ker deg gcd arg Pr`.split(/\s+/),
);

export const ACCENTS: Record<string, string> = {
  "\u0300": "grave",
  "\u0301": "acute",
  "\u0303": "tilde",
  "\u0304": "bar",
  "\u0305": "bar",
  "‾": "bar",
  "¯": "bar",
  "~": "tilde",
  "\u0306": "breve",
  "\u0307": "dot",
  "˙": "dot",
  "\u0308": "ddot",
  "\u030c": "check",
  "\u20d7": "vec",
  "→": "vec",
};
