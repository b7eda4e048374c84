/** The page's sounds, made here from plain tones. */

import { settings } from "./settings.js";

/** Each is its loudness, the seconds that a note rings, and its notes in hertz. */
const SOUNDS = {
  move: [0.05, 0.05, 240],
  home: [0.05, 0.18, 784],
  ahead: [0.06, 0.2, 523, 659, 784],
  behind: [0.06, 0.2, 440, 349],
  news: [0.2, 0.4, 660, 880],
  hurry: [0.07, 0.09, 988, 988, 988],
};
const NOTE_EVERY = 0.12;

/** @type {AudioContext | undefined} */
let speaker;

/** @param {keyof typeof SOUNDS} name */
export function play(name) {
  // Notes given to a speaker that has not started would all sound together once it does.
  if (!settings.sound || speaker?.state !== "running") return;
  const [loudness, rings, ...notes] = SOUNDS[name];
  for (const [index, pitch] of notes.entries()) {
    const [tone, volume] = [speaker.createOscillator(), speaker.createGain()];
    const start = speaker.currentTime + index * NOTE_EVERY;
    tone.frequency.value = pitch;
    volume.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, start + rings);
    tone.connect(volume).connect(speaker.destination);
    tone.start(start);
    tone.stop(start + rings);
  }
}

// A browser lets a speaker start only just after a tap or a key.
for (const sign of ["pointerup", "click", "keydown"]) {
  addEventListener(
    sign,
    () => {
      if (!settings.sound || navigator.userActivation?.hasBeenActive === false || !window.AudioContext)
        return;
      speaker ??= new AudioContext();
      if (speaker.state !== "running") speaker.resume().catch(() => {});
    },
    true,
  );
}
