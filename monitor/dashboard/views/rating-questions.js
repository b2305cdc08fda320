/** The two statements that participants rate, by their field in the rating event. */
export const QUESTIONS = {
  overload: "There was too much information.",
  information_use: "All available information is being used.",
};
