
// The play page runs the checker apart from itself, and this is how they talk.
onmessage = ({ data: { text, record, bot, me } }) => {
  let found;
  try {
    found = verdictOn(new Replay(readTranscript(text)).run(), [{ name: "this browser", text: record }], [bot], [me]);
  } catch (error) {
    found = answerTo(error, fightIn(text));
  }
  const { word, what, advice, sides, limit, tone = TONES[word] } = found;
  postMessage({ word, what, advice, sides, limit, tone });
};
